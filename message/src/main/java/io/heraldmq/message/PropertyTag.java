package io.heraldmq.message;

/** The byte that gives a property value's type. */
final class PropertyTag {
  static final byte NULL = 0;
  static final byte BOOLEAN = 1;
  static final byte BYTE = 2;
  static final byte CHAR = 3;
  static final byte SHORT = 4;
  static final byte INT = 5;
  static final byte LONG = 6;
  static final byte DOUBLE = 7;
  static final byte FLOAT = 8;
  static final byte STRING = 9;
  static final byte BYTES = 10;
  static final byte MAP = 11;
  static final byte LIST = 12;
  static final byte LONG_STRING = 13;

  private PropertyTag() {}
}
