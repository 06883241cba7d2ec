<?xml version="1.0" encoding="utf-8"?>
{% if index %}
  <sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
    {% for path in paths %}
      <sitemap><loc>{{ site.base_url }}{{ path }}</loc></sitemap>
    {% endfor %}
  </sitemapindex>
{% else %}
  <urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
    {% for path in paths %}
      <url><loc>{{ site.base_url }}{{ path }}</loc></url>
    {% endfor %}
  </urlset>
{% endif %}
