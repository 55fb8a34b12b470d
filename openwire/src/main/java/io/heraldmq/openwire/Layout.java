package io.heraldmq.openwire;

import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * How one kind of structure is read and written.
 *
 * @param variant tells apart the kinds that share a class; otherwise the class itself
 * @param cacheable whether it is small enough to stand in a cached field
 */
record Layout<T>(
    int code,
    int sinceVersion,
    Class<T> type,
    Object variant,
    boolean cacheable,
    Function<StructureReader, T> reader,
    BiConsumer<T, StructureWriter> writer) {
  Layout<T> since(int version) {
    return new Layout<>(code, version, type, variant, cacheable, reader, writer);
  }

  void write(Object value, StructureWriter out) {
    writer.accept(type.cast(value), out);
  }
}
