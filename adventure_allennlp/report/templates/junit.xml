<?xml version="1.0" encoding="utf-8"?>
{% macro count(status) %}{{ checks | selectattr("status", "eq", status) | list | length }}{% endmacro %}
{% set counts = {"tests": checks | length, "failures": count("failed"), "errors": 0, "skipped": count("skipped")} %}
<testsuites{{ counts | xmlattr }}>
  <testsuite name="adventure report"{{ counts | xmlattr }}>
    {% for check in checks %}
    {% set tag = {"failed": "failure", "skipped": "skipped"}.get(check.status) %}
    <testcase classname="{{ check.model }}" name="{{ check.set }}: {{ check.kind | replace('_', '-') }}">
      {% if tag %}
      <{{ tag }} message="{{ check.message }}">{{ check.message }}</{{ tag }}>
      {% else %}
      <system-out>{{ check.message }}</system-out>
      {% endif %}
    </testcase>
    {% endfor %}
  </testsuite>
</testsuites>
