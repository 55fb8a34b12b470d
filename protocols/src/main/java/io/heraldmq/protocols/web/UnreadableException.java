package io.heraldmq.protocols.web;

/** A delivery has a body that cannot be put into a response, however often that is tried. */
final class UnreadableException extends RuntimeException {
  private static final long serialVersionUID = 1;

  final long deliveryId;

  UnreadableException(Parcel parcel, Exception cause) {
    super("Cannot read message " + parcel.message().id() + ": " + cause.getMessage(), cause);
    deliveryId = parcel.deliveryId();
  }
}
