package io.heraldmq.engine;

import io.heraldmq.message.Destination;
import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.ByteWriter;
import io.heraldmq.store.format.NameFormat;
import org.jspecify.annotations.Nullable;

/** What a durable subscription was made for. A subscriber with other terms starts it afresh. */
record DurableTerms(Destination destination, @Nullable String selector, boolean noLocal) {
  void write(ByteWriter out) {
    NameFormat.write(out, destination);
    out.text(selector).flag(noLocal);
  }

  static DurableTerms read(ByteReader in) {
    return new DurableTerms(NameFormat.destination(in), in.optionalText(), in.flag());
  }
}
