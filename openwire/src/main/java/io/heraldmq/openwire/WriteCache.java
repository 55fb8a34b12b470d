package io.heraldmq.openwire;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Remembers which slot of the peer's cache holds which value, and reuses the slots in turn. */
final class WriteCache {
  private final int slots;
  private final Map<Object, Integer> slotsByValue = new HashMap<>();
  private final List<Object> values = new ArrayList<>();
  private int nextSlot;

  WriteCache(int slots) {
    this.slots = slots;
  }

  /** Returns {@link ReadCache#NO_SLOT} if the peer does not have the value. */
  int slotOf(Object value) {
    Integer slot = slotsByValue.get(value);
    return slot == null ? ReadCache.NO_SLOT : slot;
  }

  /** Returns the slot that it chose, or {@link ReadCache#NO_SLOT} for a value too large to keep. */
  int add(Object value) {
    if (Names.weight(value) > ReadCache.MAX_WEIGHT / slots) {
      return ReadCache.NO_SLOT;
    }
    int slot = nextSlot;
    nextSlot = (slot + 1) % slots;
    if (slot == values.size()) {
      values.add(value);
    } else {
      slotsByValue.remove(values.set(slot, value));
    }
    slotsByValue.put(value, slot);
    return slot;
  }

  void clear() {
    slotsByValue.clear();
    values.clear();
    nextSlot = 0;
  }
}
