package io.heraldmq.store;

import static io.heraldmq.store.format.MalformedBytesException.require;

import io.heraldmq.message.MalformedPropertiesException;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.MalformedBytesException;
import io.heraldmq.store.format.MessageFormat;
import io.heraldmq.store.log.Extent;
import io.heraldmq.store.log.Segments;

/** Tells a record that has the right checksum, but content that no store writes. */
final class Nonsense {
  private Nonsense() {}

  static boolean isInMessage(ByteReader payload) {
    // Looking for any name steps through all the properties.
    return fails(() -> MessageProperties.get(MessageFormat.read(payload).properties(), ""));
  }

  /** Whether its operations fit the state before them is not judged here. */
  static boolean isInBatch(Extent record, ByteReader payload) {
    return fails(
        () -> {
          payload.number();
          payload.number();
          Operations.readEnqueues(
              payload,
              (backlogId, sequence, message, placement) ->
                  requireBefore(record.position(), message.position()));
        });
  }

  /** Each entry of a checkpoint's page has a row, and a message that is older than that. */
  static boolean isInPage(PageSummary page, ByteReader payload, long journalEnd) {
    return fails(
        () -> {
          Slots slots = Slots.read(payload);
          require(page.live().length() <= slots.capacity(), "a page is cut short");
          page.live().stream().forEach(slot -> requireBefore(journalEnd, slots.locators[slot]));
        });
  }

  static boolean fails(Runnable reading) {
    try {
      reading.run();
      return false;
    } catch (MalformedBytesException | MalformedPropertiesException e) {
      return true;
    }
  }

  private static void requireBefore(long end, long locator) {
    require(locator >= Segments.FIRST_POSITION && locator < end, "a message is not in the journal");
  }
}
