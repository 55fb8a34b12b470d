package io.heraldmq.openwire;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * An exception as text. The class that it names is never loaded.
 *
 * @param cause travels only where both sides asked for stack traces
 */
public record Failure(String className, @Nullable String message, @Nullable Failure cause) {
  static final int MAX_CHAIN = 100;

  // Fits a string field at three bytes a character.
  private static final int MAX_CHARS = 10_000;
  private static final String GAP = " ... ";

  public Failure(String className, @Nullable String message) {
    this(className, message, null);
  }

  /** The same text as {@link Throwable#toString}. */
  @Override
  public String toString() {
    return message == null ? className : className + ": " + message;
  }

  static @Nullable Failure read(FieldReader in) {
    return read(in, MAX_CHAIN);
  }

  private static @Nullable Failure read(FieldReader in, int linksLeft) {
    if (!in.flag()) {
      return null;
    }
    if (linksLeft == 0) {
      throw new MalformedFrameException(
          "An exception has a chain of over " + MAX_CHAIN + " causes");
    }
    String className = requireNonNullElse(in.string(), "java.lang.Throwable");
    String message = in.string();
    if (!in.agreement.stackTraces()) {
      return new Failure(className, message);
    }
    for (int lines = in.uint16(); lines > 0; lines--) {
      in.skipString(); // class
      in.skipString(); // method
      in.skipString(); // file
      in.int32(); // line
    }
    return new Failure(className, message, read(in, linksLeft - 1));
  }

  static void write(@Nullable Failure failure, FieldWriter out) {
    Failure link = failure;
    for (int links = 0; link != null && links < MAX_CHAIN; links++, link = link.cause) {
      out.flag(true);
      out.string(shortened(link.className));
      out.string(shortened(link.message));
      if (!out.agreement.stackTraces()) {
        return;
      }
      out.int16(0);
    }
    out.flag(false);
  }

  // Cuts the middle, because an XA error code is read from the end of the text.
  private static @Nullable String shortened(@Nullable String text) {
    if (text == null || text.length() <= MAX_CHARS) {
      return text;
    }
    int half = (MAX_CHARS - GAP.length()) / 2;
    return text.substring(0, half) + GAP + text.substring(text.length() - half);
  }
}
