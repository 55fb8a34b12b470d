package io.heraldmq.protocols.xmpp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.aalto.AsyncByteArrayFeeder;
import com.fasterxml.aalto.AsyncXMLStreamReader;
import com.fasterxml.aalto.stax.InputFactoryImpl;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.util.ArrayDeque;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/**
 * Finds the stanzas in one connection's bytes. It gives the parser one tag at a time, so it takes
 * no byte that follows a stanza: those may belong to another stream.
 */
final class StanzaReader {
  private static final int MOST_BYTES_BEFORE_LOGIN = 16 << 10;
  private static final int LONGEST_TAG_BYTES = 8 << 10;
  private static final int LONGEST_REFERENCE_BYTES = 32;
  private static final int PIECE_BYTES = 2 << 10;
  private static final int MOST_DEPTH = 32;
  private static final int MOST_NAMES = 2_000;
  private static final int NAME_OVERHEAD_BYTES = 512;

  /** What a client can send: the start of a stream, one of its elements, or its end. */
  record Item(Kind kind, Element element) {}

  enum Kind {
    OPENED,
    STANZA,
    CLOSED
  }

  private final ArrayDeque<Element> open = new ArrayDeque<>();
  private AsyncXMLStreamReader<AsyncByteArrayFeeder> parser = newParser();
  private int mostStanzaBytes = MOST_BYTES_BEFORE_LOGIN;

  /** The stream's first tag with its namespaces only. Null until it has come. */
  private @Nullable Element root;

  private int stanzaBytes;
  private int stanzaNames;
  private int bytesSinceEvent;
  private int parserBytes;
  private byte lastByte;
  private boolean inSection;
  private boolean fresh = true;

  void onLoggedIn(int stanzaLimitBytes) {
    mostStanzaBytes = stanzaLimitBytes;
  }

  /** After TLS and after SASL, a client starts a new document. */
  void restart() {
    parser = newParser();
    root = null;
    fresh = true;
  }

  /** About the heap that an unfinished stanza takes. The parser has a copy of its text. */
  long parsedBytes() {
    return 4L * stanzaBytes + (long) NAME_OVERHEAD_BYTES * stanzaNames;
  }

  /** Null until a whole item has come. */
  @Nullable Item next(ByteBuf in) throws StreamError {
    try {
      while (true) {
        int event = parser.next();
        if (event != AsyncXMLStreamReader.EVENT_INCOMPLETE) {
          bytesSinceEvent = 0;
          // The end of a text may be reported after the section that follows it has begun.
          inSection &= event == XMLStreamConstants.CHARACTERS;
          Item item = handle(event);
          if (item != null) {
            return item;
          }
        } else if (!in.isReadable() || !feed(in)) {
          return null;
        }
      }
    } catch (XMLStreamException | RuntimeException e) {
      // The parser reports some mistakes unchecked, and its words may quote a password.
      throw new StreamError("not-well-formed", "The stream is not well-formed XML in UTF-8");
    }
  }

  /** False if only a part of a character or reference has come. */
  private boolean feed(ByteBuf in) throws XMLStreamException, StreamError {
    // A keep-alive may come between two documents, where XML allows nothing.
    if (fresh && Character.isWhitespace(in.getByte(in.readerIndex()))) {
      in.skipBytes(1);
      return true;
    }
    fresh = false;
    if (startsWithUnfinishedReference(in)) {
      return false;
    }
    byte[] piece = new byte[pieceLength(in)];
    if (piece.length == 0) {
      return false;
    }
    // The parser takes some malformed sequences for characters.
    if (!ByteBufUtil.isText(in, in.readerIndex(), piece.length, UTF_8)) {
      throw new XMLStreamException();
    }
    in.readBytes(piece);
    // The parser hands text over as it comes, but keeps a CDATA section until its end.
    inSection |=
        piece[0] == '<' ? piece.length > 1 && piece[1] == '!' : lastByte == '<' && piece[0] == '!';
    lastByte = piece[piece.length - 1];
    stanzaBytes += piece.length;
    bytesSinceEvent += piece.length;
    parserBytes += piece.length;
    check(stanzaBytes <= mostStanzaBytes, "A stanza may have %d bytes", mostStanzaBytes);
    check(
        inSection || bytesSinceEvent <= LONGEST_TAG_BYTES,
        "A tag may have %d bytes",
        LONGEST_TAG_BYTES);
    parser.getInputFeeder().feedInput(piece, 0, piece.length);
    return true;
  }

  /** The parser can garble a reference that it gets in parts. */
  private boolean startsWithUnfinishedReference(ByteBuf in) throws StreamError {
    int start = in.readerIndex();
    if (inSection || in.getByte(start) != '&') {
      return false;
    }
    for (int length = 1; length < in.readableBytes(); length++) {
      byte next = in.getByte(start + length);
      if (next != '#' && !Character.isLetterOrDigit(next)) {
        return false;
      }
      // Leading zeros could make one of any length.
      check(
          length + 1 < LONGEST_REFERENCE_BYTES,
          "A reference may have %d bytes",
          LONGEST_REFERENCE_BYTES);
    }
    return true;
  }

  /**
   * A piece starts at each {@code <} and {@code &}, and ends at each {@code >}. It starts at each
   * {@code ]} too, or whether a text may hold {@code ]]>} would depend on where a read ends.
   */
  private static int pieceLength(ByteBuf in) {
    int most = Math.min(in.readableBytes(), PIECE_BYTES);
    int start = in.readerIndex();
    int length = 1;
    while (length < most
        && in.getByte(start + length - 1) != '>'
        && in.getByte(start + length) != '<'
        && in.getByte(start + length) != '&'
        && in.getByte(start + length) != ']') {
      length++;
    }
    return length < most ? length : length - unfinishedBytes(in, start, start + length);
  }

  /** Those of a last character that lacks some. The parser can lose one that it gets in parts. */
  private static int unfinishedBytes(ByteBuf in, int start, int end) {
    for (int count = 1; count <= Math.min(3, end - start); count++) {
      int leadingOnes = Integer.numberOfLeadingZeros(~(in.getByte(end - count) << 24));
      if (leadingOnes != 1) {
        return leadingOnes > count ? count : 0;
      }
    }
    return 0;
  }

  private @Nullable Item handle(int event) throws StreamError, XMLStreamException {
    switch (event) {
      case XMLStreamConstants.START_ELEMENT -> {
        return start();
      }
      case XMLStreamConstants.END_ELEMENT -> {
        return end();
      }
      case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA, XMLStreamConstants.SPACE -> {
        // If a text is not asked for, the parser reports no more of its pieces.
        String text = parser.getText();
        if (open.isEmpty()) {
          stanzaBytes = 0;
        } else {
          open.element().add(text);
        }
      }
      case XMLStreamConstants.START_DOCUMENT -> {}
      default ->
          throw new StreamError(
              "restricted-xml", "XMPP allows no DTD, entity, comment or processing instruction");
    }
    return null;
  }

  private @Nullable Item start() throws StreamError {
    stanzaNames += 1 + parser.getAttributeCount() + parser.getNamespaceCount();
    check(stanzaNames <= MOST_NAMES, "A stanza may have %d elements and attributes", MOST_NAMES);
    check(open.size() < MOST_DEPTH, "A stanza may nest %d deep", MOST_DEPTH);
    var element =
        new Element(parser.getLocalName(), requireNonNullElse(parser.getNamespaceURI(), ""));
    for (int i = 0; i < parser.getAttributeCount(); i++) {
      element.with(
          qualified(parser.getAttributePrefix(i), parser.getAttributeLocalName(i)),
          parser.getAttributeValue(i));
    }
    if (root == null) {
      root = withNamespacesOnly();
      return finish(Kind.OPENED, element);
    }
    if (!open.isEmpty()) {
      open.element().add(element);
    }
    open.push(element);
    return null;
  }

  private @Nullable Item end() throws XMLStreamException {
    if (open.isEmpty()) {
      return finish(Kind.CLOSED, requireNonNull(root));
    }
    Element element = open.pop();
    if (!open.isEmpty()) {
      return null;
    }
    if (parserBytes > MOST_BYTES_BEFORE_LOGIN) {
      renewParser();
    }
    return finish(Kind.STANZA, element);
  }

  private Item finish(Kind kind, Element element) {
    stanzaBytes = 0;
    stanzaNames = 0;
    return new Item(kind, element);
  }

  /** A parser remembers every name that it has met, and a stream may go on for months. */
  private void renewParser() throws XMLStreamException {
    byte[] tag = requireNonNull(root).startTag().getBytes(UTF_8);
    parser = newParser();
    parserBytes = 0;
    parser.getInputFeeder().feedInput(tag, 0, tag.length);
    int event = parser.next();
    while (event == XMLStreamConstants.START_DOCUMENT) {
      event = parser.next();
    }
  }

  private Element withNamespacesOnly() {
    var tag = new Element(qualified(parser.getPrefix(), parser.getLocalName()));
    for (int i = 0; i < parser.getNamespaceCount(); i++) {
      String prefix = requireNonNullElse(parser.getNamespacePrefix(i), "");
      // What is in force: the parser lists a malformed `xmlns:=` as if it set the default.
      String namespace = parser.getNamespaceContext().getNamespaceURI(prefix);
      tag.with(prefix.isEmpty() ? "xmlns" : "xmlns:" + prefix, namespace);
    }
    return tag;
  }

  private static String qualified(@Nullable String prefix, String name) {
    return prefix == null || prefix.isEmpty() ? name : prefix + ":" + name;
  }

  private static void check(boolean within, String limit, int most) throws StreamError {
    if (!within) {
      throw new StreamError("policy-violation", limit.replace("%d", String.valueOf(most)));
    }
  }

  /** Parsers of one factory would share their names. It is never looked up, only constructed. */
  private static AsyncXMLStreamReader<AsyncByteArrayFeeder> newParser() {
    return new InputFactoryImpl().createAsyncForByteArray();
  }
}
