package io.heraldmq.store;

import io.heraldmq.store.format.ByteWriter;
import java.util.List;
import java.util.Map;

/**
 * What a checkpoint holds beside the pages.
 *
 * @param catalog shares its keys and values with the live one, so that it takes little heap
 * @param rest as operations
 */
record Tables(List<Map.Entry<String, byte[]>> catalog, ByteWriter rest) {
  static Tables empty() {
    return new Tables(List.of(), new ByteWriter());
  }
}
