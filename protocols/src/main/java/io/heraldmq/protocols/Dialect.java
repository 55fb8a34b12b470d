package io.heraldmq.protocols;

/** A protocol with the options that one connector gives it. */
public interface Dialect {
  Listener.Protocol serve(Gateway gateway);
}
