package io.heraldmq.server.config.tree;

/** An attribute of an element, or an option of a URI. */
public final class Attribute extends Setting {
  private final String text;

  Attribute(String name, String label, int line, String text) {
    super(name, label, line);
    this.text = text;
  }

  /** As written, with its placeholders. */
  String text() {
    return text;
  }
}
