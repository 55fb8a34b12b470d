package io.heraldmq.openwire;

import org.jspecify.annotations.Nullable;

/** A reply that carries one structure. */
public record DataResponse(
    int commandId, boolean responseRequired, int correlationId, @Nullable DataStructure data)
    implements Reply {
  static DataResponse read(StructureReader in) {
    return new DataResponse(in.int32(), in.flag(), in.int32(), in.nested(DataStructure.class));
  }

  void write(StructureWriter out) {
    out.header(this);
    out.int32(correlationId);
    out.nested(data);
  }
}
