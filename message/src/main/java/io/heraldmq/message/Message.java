package io.heraldmq.message;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message with its headers decoded. Properties and content stay in OpenWire's form, and nobody
 * may change those arrays: every queue and subscriber shares them.
 *
 * @param originalTransactionId the transaction that it was sent in
 * @param expiration epoch milliseconds, or 0 for never
 * @param redeliveryCount failed deliveries before it reached its present queue
 * @param brokerPath the IDs of the brokers that forwarded it
 * @param properties read with {@link MessageProperties}
 * @param subject set on advisories only
 * @param envelope with the content, it gives back the bytes that an AMQP client sent
 */
public record Message(
    BodyType bodyType,
    MessageId id,
    Destination destination,
    @Nullable Destination originalDestination,
    @Nullable Destination replyTo,
    @Nullable TransactionId originalTransactionId,
    @Nullable String groupId,
    int groupSequence,
    @Nullable String correlationId,
    @Nullable String type,
    @Nullable String userId,
    boolean persistent,
    byte priority,
    long timestamp,
    long expiration,
    long brokerInTime,
    int redeliveryCount,
    List<String> brokerPath,
    byte @Nullable [] properties,
    byte @Nullable [] content,
    boolean compressed,
    @Nullable Blob blob,
    @Nullable Subject subject,
    byte @Nullable [] envelope)
    implements Subject {
  public static final byte DEFAULT_PRIORITY = 4;

  // The envelope, its ID and its usual strings.
  private static final int OVERHEAD_BYTES = 320;

  public static Builder builder(MessageId id, Destination destination) {
    return new Builder(id, destination);
  }

  public Builder toBuilder() {
    return new Builder(id, destination)
        .bodyType(bodyType)
        .originalDestination(originalDestination)
        .replyTo(replyTo)
        .originalTransactionId(originalTransactionId)
        .groupId(groupId)
        .groupSequence(groupSequence)
        .correlationId(correlationId)
        .type(type)
        .userId(userId)
        .persistent(persistent)
        .priority(priority)
        .timestamp(timestamp)
        .expiration(expiration)
        .brokerInTime(brokerInTime)
        .redeliveryCount(redeliveryCount)
        .brokerPath(brokerPath)
        .properties(properties)
        .content(content)
        .compressed(compressed)
        .blob(blob)
        .subject(subject)
        .envelope(envelope);
  }

  public boolean hasExpired(long nowMillis) {
    return expiration > 0 && expiration < nowMillis;
  }

  public Message withoutBody() {
    return content == null && blob == null && envelope == null
        ? this
        : toBuilder().content(null).blob(null).envelope(null).build();
  }

  /** This message as it appears on another destination, to which the broker routed it. */
  public Message routedTo(Destination target) {
    if (target.equals(destination)) {
      return this;
    }
    return toBuilder()
        .destination(target)
        .originalDestination(requireNonNullElse(originalDestination, destination))
        .build();
  }

  /** An estimate of the heap that it takes. */
  public int footprintBytes() {
    return OVERHEAD_BYTES
        + (content == null ? 0 : content.length)
        + (envelope == null ? 0 : envelope.length)
        + (properties == null ? 0 : properties.length)
        + (subject instanceof Message inner ? inner.footprintBytes() : 0)
        + destination.name().length()
        + length(correlationId)
        + length(groupId)
        + length(type);
  }

  private static int length(@Nullable String text) {
    return text == null ? 0 : text.length();
  }

  public static final class Builder {
    private BodyType bodyType = BodyType.NONE;
    private MessageId id;
    private Destination destination;
    private @Nullable Destination originalDestination;
    private @Nullable Destination replyTo;
    private @Nullable TransactionId originalTransactionId;
    private @Nullable String groupId;
    private int groupSequence;
    private @Nullable String correlationId;
    private @Nullable String type;
    private @Nullable String userId;
    private boolean persistent;
    private byte priority = DEFAULT_PRIORITY;
    private long timestamp;
    private long expiration;
    private long brokerInTime;
    private int redeliveryCount;
    private List<String> brokerPath = List.of();
    private byte @Nullable [] properties;
    private byte @Nullable [] content;
    private boolean compressed;
    private @Nullable Blob blob;
    private @Nullable Subject subject;
    private byte @Nullable [] envelope;

    private Builder(MessageId id, Destination destination) {
      this.id = id;
      this.destination = destination;
    }

    public Builder bodyType(BodyType bodyType) {
      this.bodyType = bodyType;
      return this;
    }

    public Builder id(MessageId id) {
      this.id = id;
      return this;
    }

    public Builder destination(Destination destination) {
      this.destination = destination;
      return this;
    }

    public Builder originalDestination(@Nullable Destination originalDestination) {
      this.originalDestination = originalDestination;
      return this;
    }

    public Builder replyTo(@Nullable Destination replyTo) {
      this.replyTo = replyTo;
      return this;
    }

    public Builder originalTransactionId(@Nullable TransactionId originalTransactionId) {
      this.originalTransactionId = originalTransactionId;
      return this;
    }

    public Builder groupId(@Nullable String groupId) {
      this.groupId = groupId;
      return this;
    }

    public Builder groupSequence(int groupSequence) {
      this.groupSequence = groupSequence;
      return this;
    }

    public Builder correlationId(@Nullable String correlationId) {
      this.correlationId = correlationId;
      return this;
    }

    public Builder type(@Nullable String type) {
      this.type = type;
      return this;
    }

    public Builder userId(@Nullable String userId) {
      this.userId = userId;
      return this;
    }

    public Builder persistent(boolean persistent) {
      this.persistent = persistent;
      return this;
    }

    public Builder priority(byte priority) {
      this.priority = priority;
      return this;
    }

    public Builder timestamp(long timestamp) {
      this.timestamp = timestamp;
      return this;
    }

    public Builder expiration(long expiration) {
      this.expiration = expiration;
      return this;
    }

    public Builder brokerInTime(long brokerInTime) {
      this.brokerInTime = brokerInTime;
      return this;
    }

    public Builder redeliveryCount(int redeliveryCount) {
      this.redeliveryCount = redeliveryCount;
      return this;
    }

    public Builder brokerPath(List<String> brokerPath) {
      this.brokerPath = brokerPath;
      return this;
    }

    public Builder properties(byte @Nullable [] properties) {
      this.properties = properties;
      return this;
    }

    public Builder content(byte @Nullable [] content) {
      this.content = content;
      return this;
    }

    public Builder compressed(boolean compressed) {
      this.compressed = compressed;
      return this;
    }

    public Builder blob(@Nullable Blob blob) {
      this.blob = blob;
      return this;
    }

    public Builder subject(@Nullable Subject subject) {
      this.subject = subject;
      return this;
    }

    public Builder envelope(byte @Nullable [] envelope) {
      this.envelope = envelope;
      return this;
    }

    public Message build() {
      return new Message(
          bodyType,
          id,
          destination,
          originalDestination,
          replyTo,
          originalTransactionId,
          groupId,
          groupSequence,
          correlationId,
          type,
          userId,
          persistent,
          priority,
          timestamp,
          expiration,
          brokerInTime,
          redeliveryCount,
          brokerPath,
          properties,
          content,
          compressed,
          blob,
          subject,
          envelope);
    }
  }
}
