<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <title>{{ site.title }}</title>
  <subtitle>Names and dates are as each row’s writer gave them, and are not checked. Only commits show the order.</subtitle>
  <id>{{ site.base_url }}</id>
  <link href="{{ site.base_url }}"/>
  <link rel="self" href="{{ site.base_url }}feed.xml"/>
  <updated>{{ updated }}</updated>
  {% for item in items %}
    <entry>
      <title>{{ item.title }}: {{ item.kind }}{% if item.outcome %} ({{ item.outcome }}{% if item.exploratory %}, exploratory{% endif %}{% if item.retracted %}, retracted{% endif %}){% endif %}</title>
      <id>urn:sha256:{{ item.hash }}</id>
      <link href="{{ site.base_url }}{{ item.path }}"/>
      <updated>{{ item.updated }}</updated>
      <author><name>{{ item.by }}</name></author>
      {% if item.disclosures %}{% for code in item.disclosures %}<category term="{{ code }}" label="{{ <meaning it={code} /> }}"/>{% endfor %}{% endif %}
      <summary>{{ item.summary }}</summary>
      <content>{% if item.summary %}{{ item.summary }} {% endif %}(The name and date are as this row’s writer gave them, and are not checked.)</content>
    </entry>
  {% endfor %}
</feed>
