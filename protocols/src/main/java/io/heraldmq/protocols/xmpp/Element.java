package io.heraldmq.protocols.xmpp;

import io.heraldmq.protocols.text.XmlText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An XML element, read from a client or built for one. Whatever is put in it stays text. */
final class Element {
  final String name;

  /** Empty in one that is built, if it is its parent's. */
  final String namespace;

  private final Map<String, String> attributes = new LinkedHashMap<>();
  private final List<Element> children = new ArrayList<>(0);
  private final StringBuilder text = new StringBuilder(0);

  Element(String name) {
    this(name, "");
  }

  Element(String name, String namespace) {
    this.name = name;
    this.namespace = namespace;
  }

  boolean is(String otherName, String otherNamespace) {
    return name.equals(otherName) && namespace.equals(otherNamespace);
  }

  @Nullable String attribute(String attribute) {
    return attributes.get(attribute);
  }

  List<Element> children() {
    return children;
  }

  @Nullable Element child(String childName, String childNamespace) {
    return children.stream()
        .filter(child -> child.is(childName, childNamespace))
        .findFirst()
        .orElse(null);
  }

  String text() {
    return text.toString();
  }

  /** An attribute without a value is left out. */
  Element with(String attribute, @Nullable Object value) {
    if (value != null) {
      attributes.put(attribute, value.toString());
    }
    return this;
  }

  Element add(Element child) {
    children.add(child);
    return this;
  }

  Element add(String more) {
    text.append(more);
    return this;
  }

  /** A stanza that answers this one. */
  Element reply(String type) {
    return new Element(name)
        .with("type", type)
        .with("id", attribute("id"))
        .with("from", attribute("to"));
  }

  String startTag() {
    var out = new StringBuilder("<").append(name);
    if (!namespace.isEmpty()) {
      out.append(" xmlns='").append(XmlText.escape(namespace)).append('\'');
    }
    attributes.forEach(
        (attribute, value) ->
            out.append(' ')
                .append(attribute)
                .append("='")
                .append(XmlText.escape(value))
                .append('\''));
    return out.append('>').toString();
  }

  String toXml() {
    var out = new StringBuilder(startTag()).append(XmlText.escape(text()));
    children.forEach(child -> out.append(child.toXml()));
    return out.append("</").append(name).append('>').toString();
  }
}
