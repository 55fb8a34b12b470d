package io.heraldmq.embedded;

import java.util.Map;

/** Writes settings as XML, so that one reader judges both code and files. */
final class Xml {
  private Xml() {}

  static String name(String attribute) {
    if (!attribute.matches("[A-Za-z]\\w*")) {
      throw new IllegalArgumentException("'" + attribute + "' is not the name of a setting");
    }
    return attribute;
  }

  static String element(String name, Map<String, String> attributes, String children) {
    var xml = new StringBuilder("<").append(name);
    attributes.forEach(
        (key, value) ->
            xml.append(' ').append(key).append("='").append(escape(value)).append('\''));
    return xml.append('>').append(children).append("</").append(name).append('>').toString();
  }

  /** Wraps the content in elements, given from the outermost inwards. */
  static String nested(String content, String... names) {
    String xml = content;
    for (int i = names.length - 1; i >= 0; i--) {
      xml = element(names[i], Map.of(), xml);
    }
    return xml;
  }

  private static String escape(String value) {
    return value.replace("&", "&amp;").replace("<", "&lt;").replace("'", "&apos;");
  }
}
