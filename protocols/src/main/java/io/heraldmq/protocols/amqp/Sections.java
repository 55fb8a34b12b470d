package io.heraldmq.protocols.amqp;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.codec.TypeDecoder;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.AmqpSequence;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.ApplicationProperties;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.DeliveryAnnotations;
import org.apache.qpid.protonj2.types.messaging.Footer;
import org.apache.qpid.protonj2.types.messaging.Header;
import org.apache.qpid.protonj2.types.messaging.MessageAnnotations;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.jspecify.annotations.Nullable;

/** An encoded message with all but its body decoded, and the places of its parts. */
final class Sections {
  /** A body with more values than this is passed on, but never decoded. */
  private static final int MOST_BODY_VALUES = 100_000;

  private static final int BODY = 5;
  private static final Map<Class<?>, Integer> RANKS =
      Map.of(
          Header.class, 0,
          DeliveryAnnotations.class, 1,
          MessageAnnotations.class, 2,
          Properties.class, 3,
          ApplicationProperties.class, 4,
          Data.class, BODY,
          AmqpSequence.class, BODY,
          AmqpValue.class, BODY,
          Footer.class, 6);

  final byte[] bytes;
  Header header = new Header();
  Map<Symbol, Object> annotations = Map.of();
  Properties properties = new Properties();
  Map<String, Object> applicationProperties = Map.of();
  Map<Symbol, Object> footer = Map.of();

  /** What comes before this is meant for one hop only. */
  int lastingAt;

  /** Equal, and where the section would be, if there is none. */
  int propertiesAt;

  int propertiesEnd;

  int bodyCount;

  /** Of the last body section, past its descriptor. */
  int bodyAt;

  int bodyEnd;
  boolean bodyIsData;

  private final Codec codec;
  private final ProtonBuffer in;
  private long bodyValues;
  private boolean bodyHasOnlyTextKeys;

  Sections(Codec codec, byte[] bytes) {
    this.codec = codec;
    this.bytes = bytes;
    in = Wire.wrap(bytes);
    long headerValues = 0;
    int lastRank = -1;
    for (int at = 0; at < bytes.length; ) {
      var scan = new ValueScan(bytes);
      // The descriptor is decoded in any case, so it must be known to be small.
      int valueAt = bytes[at] == 0 ? scan.endOfValue(at + 1) : at;
      TypeDecoder<?> type = scan.count() == 1 ? codec.readType(in.setReadOffset(at)) : null;
      Integer rank = type == null ? null : RANKS.get(type.getTypeClass());
      if (type == null || rank == null || rank < lastRank || (rank == lastRank && rank != BODY)) {
        throw Offence.malformed("a message has a section that is unknown or out of order");
      }
      int end = scan.endOfValue(at);
      if (rank == BODY) {
        noteBody(type, scan, valueAt, end);
      } else if ((headerValues += scan.count()) > ValueScan.MOST_HEADER_VALUES) {
        throw Offence.overLimit(
            "a message has over " + ValueScan.MOST_HEADER_VALUES + " values outside its body");
      } else {
        keep(codec.read(type, in), at, end);
      }
      lastRank = rank;
      at = end;
    }
  }

  /** The value of the one body section. Null if there is none, or it is not fit to be decoded. */
  @Nullable Object decodeBody() {
    long most = bodyHasOnlyTextKeys ? MOST_BODY_VALUES : ValueScan.MOST_HEADER_VALUES;
    if (bodyCount != 1 || bodyValues > most) {
      return null;
    }
    return codec.read(codec.readType(in.setReadOffset(bodyAt)), in);
  }

  private void noteBody(TypeDecoder<?> type, ValueScan scan, int valueAt, int end) {
    bodyCount++;
    bodyAt = valueAt;
    bodyEnd = end;
    bodyIsData = type.getTypeClass() == Data.class;
    bodyValues = scan.count();
    bodyHasOnlyTextKeys = scan.hasOnlyTextKeys();
  }

  private void keep(Object section, int at, int end) {
    if (section instanceof Properties read) {
      properties = read;
      propertiesAt = at;
      propertiesEnd = end;
    } else if (section instanceof ApplicationProperties read) {
      applicationProperties = requireNonNullElse(read.getValue(), Map.of());
    } else if (section instanceof Footer read) {
      footer = requireNonNullElse(read.getValue(), Map.of());
    } else {
      propertiesAt = end;
      propertiesEnd = end;
      if (section instanceof MessageAnnotations read) {
        annotations = requireNonNullElse(read.getValue(), Map.of());
      } else {
        lastingAt = end;
        header = section instanceof Header read ? read : header;
      }
    }
  }
}
