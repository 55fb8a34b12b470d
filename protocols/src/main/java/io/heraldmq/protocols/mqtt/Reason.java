package io.heraldmq.protocols.mqtt;

import io.heraldmq.engine.Refusal;

/** The reason codes of MQTT 5 that the broker gives. */
enum Reason {
  SUCCESS(0x00),
  NO_SUBSCRIPTION_EXISTED(0x11),
  UNSPECIFIED(0x80),
  MALFORMED_PACKET(0x81),
  PROTOCOL_ERROR(0x82),
  UNSUPPORTED_VERSION(0x84),
  CLIENT_ID_NOT_VALID(0x85),
  BAD_CREDENTIALS(0x86),
  NOT_AUTHORIZED(0x87),
  SERVER_UNAVAILABLE(0x88),
  BAD_AUTHENTICATION_METHOD(0x8C),
  KEEP_ALIVE_TIMEOUT(0x8D),
  SESSION_TAKEN_OVER(0x8E),
  FILTER_INVALID(0x8F),
  TOPIC_INVALID(0x90),
  PACKET_ID_NOT_FOUND(0x92),
  TOPIC_ALIAS_INVALID(0x94),
  PACKET_TOO_LARGE(0x95),
  QUOTA_EXCEEDED(0x97),
  ADMINISTRATIVE_ACTION(0x98),
  PAYLOAD_FORMAT_INVALID(0x99);

  static final int NO_OLD_CODE = -1;

  final int code;

  Reason(int code) {
    this.code = code;
  }

  /** {@code badName} is the reason to give if the fault is the destination's. */
  static Reason of(Refusal refusal, Reason badName) {
    return switch (refusal.kind()) {
      case FORBIDDEN -> NOT_AUTHORIZED;
      case NO_SPACE -> QUOTA_EXCEEDED;
      case CLIENT_ID_IN_USE -> CLIENT_ID_NOT_VALID;
      case INVALID_DESTINATION -> badName;
      default -> UNSPECIFIED;
    };
  }

  /** What a CONNACK says before version 5, if it can say this at all. */
  int oldConnectCode() {
    return switch (this) {
      case UNSUPPORTED_VERSION -> 1;
      case CLIENT_ID_NOT_VALID -> 2;
      case SERVER_UNAVAILABLE, QUOTA_EXCEEDED -> 3;
      case BAD_CREDENTIALS, NOT_AUTHORIZED -> 5;
      default -> NO_OLD_CODE;
    };
  }

  /** Whether a CONNACK of version 5 may carry it. */
  boolean fitsConnAck() {
    return switch (this) {
      case KEEP_ALIVE_TIMEOUT, SESSION_TAKEN_OVER, TOPIC_ALIAS_INVALID, ADMINISTRATIVE_ACTION ->
          false;
      default -> true;
    };
  }
}
