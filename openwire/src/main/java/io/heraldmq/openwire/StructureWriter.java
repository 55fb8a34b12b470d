package io.heraldmq.openwire;

import io.netty.buffer.ByteBuf;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the fields that hold other structures: nested, cached or in a list. */
final class StructureWriter extends FieldWriter {
  private final WriteCache cache;

  StructureWriter(Agreement agreement) {
    super(agreement);
    cache = new WriteCache(agreement.cacheSlots());
  }

  void frame(Command command, ByteBuf out) {
    boolean written = false;
    try {
      Layout<?> layout = layout(command);
      layout.write(command, this);
      finish(layout.code(), out);
      written = true;
    } finally {
      reset();
      if (!written) {
        // The peer never sees this frame's new slots. Forgetting is safe: values are sent again.
        cache.clear();
      }
    }
  }

  void header(Command command) {
    int32(command.commandId());
    flag(command.responseRequired());
  }

  void nested(@Nullable Object value) {
    flag(value != null);
    if (value == null) {
      return;
    }
    Layout<?> layout = layout(value);
    int8(layout.code());
    if (agreement.tight() && value instanceof WireMessage) {
      flag(false); // It is not a frame of its own.
    }
    layout.write(value, this);
  }

  void cached(@Nullable Object value) {
    if (agreement.cacheSlots() == 0) {
      nested(value);
      return;
    }
    int slot = value == null ? ReadCache.NO_SLOT : cache.slotOf(value);
    flag(slot == ReadCache.NO_SLOT);
    int slotPosition = reserve(Short.BYTES);
    if (slot == ReadCache.NO_SLOT) {
      nested(value);
      // Only now, because the reader too stores a value after those that it contains.
      slot = value == null ? ReadCache.NO_SLOT : cache.add(value);
    }
    setInt16(slotPosition, slot);
  }

  /** An empty list is written as absent, which is how Classic tells that there is no path. */
  void list(List<?> values) {
    if (values.isEmpty()) {
      flag(false);
    } else {
      listEvenIfEmpty(values);
    }
  }

  void listEvenIfEmpty(List<?> values) {
    if (values.size() > Short.MAX_VALUE) {
      throw new UnwritableCommandException(
          "A list has over the " + Short.MAX_VALUE + " entries that OpenWire allows");
    }
    flag(true);
    int16(values.size());
    values.forEach(this::nested);
  }

  void brokerIds(List<String> ids) {
    list(ids.isEmpty() ? List.of() : ids.stream().map(BrokerId::new).toList());
  }

  void connectionId(@Nullable String id) {
    cached(ConnectionId.of(id));
  }

  private Layout<?> layout(Object value) {
    Layout<?> layout = Layouts.of(value);
    if (!has(layout.sinceVersion())) {
      throw new UnwritableCommandException(
          "Type %d (%s) needs OpenWire version %d, but the peer speaks %d"
              .formatted(
                  layout.code(),
                  layout.type().getSimpleName(),
                  layout.sinceVersion(),
                  agreement.version()));
    }
    return layout;
  }
}
