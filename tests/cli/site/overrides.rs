//! A project's own templates.

use super::page::{Page, build};
use crate::harness::{BAD, Dir, GAIN, codes, entry, plan};

fn project_with(name: &str, template: &str) -> Dir {
    let project = Dir::project(&entry("a", "definition = 'One *two* <three>.'\naliases = ['<x>', 'y']"));
    project.write(&format!("templates/{name}"), template);
    project
}

#[test]
fn an_override_gets_the_documented_variables() {
    let entry_fields = "id title kind aliases definition example conditions status related backlinks previous next";
    let study_fields = "id title state verdict status claim entries";
    let all = |name: &str, fields: &str| -> String {
        let common = "{{ site.title }} {{ site.base_url }} {{ site.commit }} {{ site.version }} {{ root }} {{ path }}";
        fields.split(' ').map(|field| format!("{{{{ {name}.{field} }}}} ")).chain([common.to_owned()]).collect()
    };
    let project = project_with("entry.html", &all("entry", entry_fields));
    project.write("templates/study.html", all("study", study_fields)).seal("s", &plan(GAIN));
    project.record("s", BAD);
    project.run(&["build"]);
    let page = Page::of(&project, "entry/a.html");
    page.shows("a About a concept").shows("Field notes").shows("../ entry/a.html");
    assert!(page.html.contains("<em>two</em> &lt;three&gt;") && page.html.contains("&lt;x&gt;"));
    Page::of(&project, "study/s.html").shows("s The model gains scored fail");
}

#[test]
fn an_override_can_extend_the_template_that_it_replaces() {
    let project = project_with("base.html", "{% extends \"builtin/base.html\" %}{% block footer %}Ours{% endblock %}");
    project.write("templates/extra.css", "h1 { color: teal }");
    build(&project);
    Page::of(&project, "entry/a.html").shows("About a").shows("Ours").lacks("Built by");
    assert!(project.read("site/assets/site.css").ends_with("h1 { color: teal }"));
}

#[test]
fn ordinary_tera_works_under_the_meter() {
    let template = "{% component twice(x) %}{{ x }}{{ x }}{% endcomponent %}{% set s = 'for [a]' | replace(from='a', to=')') -%}\n\
                    {{ s }} {{ <twice x='}}' /> }} {% raw %}{{ raw }}{% endraw %} {# {{ no }} #}{% set t | upper %}t{% endset %}{{ t }}\n\
                    {% filter replace(from='a', to='b') %}a{% endfilter %} {% for k, v in {'k': 1} %}{{ k }}{{ v }}{% endfor %}\n\
                    {{- entry.aliases | join(sep='+') }} {{ entry.missing | default(value='d') }}";
    let project = project_with("entry.html", template);
    project.run(&["build"]);
    Page::of(&project, "entry/a.html").shows("for [)] }}}} {{ raw }} T b k1<x>+y d");
}

#[test]
fn maps_and_groups_keep_their_order_so_that_every_build_is_alike() {
    let template = "{% for k, v in {'z': 1, 'b': 2, 'y': 3, 'a': 4, 'x': 5} %}{{ k }}{% endfor %} \
                    {% set items = [{'k': 'z'}, {'k': 'b'}, {'k': 'y'}, {'k': 'z'}, {'k': 'a'}, {'k': 'x'}] %}\
                    {% for k, all in items | group_by(attribute='k') %}{{ k }}{{ all | length }}{% endfor %}";
    let project = project_with("entry.html", template);
    project.run(&["build"]);
    Page::of(&project, "entry/a.html").shows("zbyax z2b1y1a1x1");
}

#[test]
fn a_fault_is_reported_with_its_line_before_anything_is_written() {
    let faults = [
        ("\n{{ entry.title", "end of input"),
        ("\n{{ entry.titel }}", "did you mean `title`?"),
        ("\n{{ entry.title | shout }}", "shout"),
        ("\n{% include \"/etc/passwd\" %}", "Unknown template"),
        ("\n{{ get_env(name=\"HOME\") }}", "get_env"),
        ("\n{{ now() }}", "now"),
    ];
    for (template, words) in faults {
        let project = project_with("entry.html", template);
        project.ends(1, &["build"]).says("config").says("templates/entry.html:2").says(words);
        assert!(!project.has("site"), "{template}");
        assert_eq!(codes(&project.ends(1, &["audit", "--json"]).json()), ["config"], "{template}");
    }
}

#[test]
fn a_misnamed_override_is_pointed_out() {
    let project = project_with("entyr.html", "{% include 'own.html' %}");
    let run = project.write("templates/own.html", "Ours").run(&["build"]);
    assert!(!run.says("`templates/entyr.html` is not used: did you mean `entry.html`").stderr.contains("own.html"));
}

#[test]
fn a_template_that_never_ends_or_never_stops_growing_meets_a_limit() {
    let turns = "{% for a in range(end=100000) %}";
    let runaways = [
        format!("{turns}{turns}{{% endfor %}}{{% endfor %}}"),
        format!("{turns}{turns}{}{{% endfor %}}{{% endfor %}}", "text ".repeat(2000)),
        format!("{{% set s = 'x' %}}{turns}{{% set_global s = s ~ s %}}{{% endfor %}}"),
        format!("{{{{ 'x' {} }}}}", "| replace(from='x', to='xxxxxxxxxxxxxxxx')".repeat(20)),
        "{% component f(s) %}{{ <f s={s ~ s ~ s ~ s ~ s} /> }}{% endcomponent %}{{ <f s='x' /> }}".into(),
        "{% component f() %}{{ <f /> }}{% endcomponent %}{{ <f /> }}".into(),
        "{% set r = range(end=100000) %}{{ [[a for a in r] for b in r] | length }}".into(),
    ];
    for template in runaways {
        project_with("entry.html", &template).ends(1, &["build"]).says("limit").says("templates/entry.html:1");
    }
}

#[test]
fn a_key_of_a_value_that_is_none_prints_nothing() {
    let template = "[{{ entry.status.word }}{{- entry.next.status.word -}}] {% if entry.status %}some{% else %}no{% endif %} \
                    {{ entry.status.word | default(value='status') }} {% raw %}{{ entry.status.word }}{% endraw %}";
    let project = project_with("entry.html", template);
    project.run(&["build"]);
    Page::of(&project, "entry/a.html").shows("[] no status {{ entry.status.word }}");
    project.write("entries.toml", entry("a", "studies = ['s']")).seal("s", &plan(GAIN));
    project.run(&["build"]);
    Page::of(&project, "entry/a.html").shows("[pending] some pending");
}

#[test]
fn a_footer_and_its_image_reach_the_site_its_proof_and_the_one_file_edition() {
    let frame = "{% extends 'builtin/base.html' %}\
                 {% block footer %}Our terms <img src=\"{{ root }}assets/mark.png\" alt=\"\">{% endblock %}";
    let image = b"\x89PNG\r\n\x1a\n\0\xff";
    let project = project_with("base.html", frame);
    project.write("templates/assets/mark.png", image).write("templates/assets/site.js", "ours").commit();
    build(&project);
    assert_eq!(project.files("site/assets")["mark.png"], image);
    assert_ne!(project.read("site/assets/site.js"), "ours");
    project.run(&["build", "--proof"]);
    assert!(!project.run(&["verify", "site"]).stderr.contains("mark.png"));
    project.run(&["export", "html", "--out", "all.html"]);
    assert!(project.read("all.html").contains("Our terms <img src=\"data:image/png;base64,iVBORw0KGgoA/w==\""));
}

#[test]
fn a_list_of_links_takes_a_templates_own_beside_those_of_the_site() {
    let own = "[{'href': 'https://example.org/', 'title': 'The <lab>'}]";
    let project = project_with(
        "entry.html",
        &format!("{{{{ <links it={{{own}}} /> }}}}{{{{ <links it={{entry.related}} /> }}}}"),
    );
    project.write("entries.toml", project.read("entries.toml") + &entry("b", "related = ['a']"));
    project.run(&["build"]);
    let page = Page::of(&project, "entry/b.html");
    assert!(page.html.contains("<li><a href=\"https://example.org/\">The &lt;lab&gt;</a></li>"), "{}", page.html);
    assert!(page.html.contains("<li><a href=\"../entry/a.html\">About a</a></li>"), "{}", page.html);
}
