package io.heraldmq.engine;

import io.heraldmq.message.Message;
import io.heraldmq.message.selector.Selector;
import java.util.List;

/**
 * One destination that a send may reach.
 *
 * @param filters those of the rules that led here; all must select the message
 * @param selectorAware whether one of the queue's consumers must select it too
 * @param local whether it is closed to messages that came over a bridge
 */
record Leg(Place place, List<Selector> filters, boolean selectorAware, boolean local) {
  Leg(Place place) {
    this(place, List.of(), false, false);
  }

  boolean takes(Message message) {
    if (local && !message.brokerPath().isEmpty()) {
      return false;
    }
    for (int i = 0; i < filters.size(); i++) {
      if (!filters.get(i).matches(message, 0)) {
        return false;
      }
    }
    return !selectorAware || ((Queue) place).dispatcher.anyConsumerSelects(message);
  }
}
