// Takes a reader from an entry's former address to its new one with the fragment, which the page's own refresh drops.

{
  const link = document.querySelector("a#moved-to");
  if (link instanceof HTMLAnchorElement) location.replace(link.href + location.search + location.hash);
}
