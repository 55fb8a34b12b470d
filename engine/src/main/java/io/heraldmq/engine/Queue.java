package io.heraldmq.engine;

import io.heraldmq.engine.config.Policy;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.store.Backlog;
import java.util.List;

final class Queue extends Place {
  final Dispatcher dispatcher;
  private final List<Dispatcher> itself;

  Queue(Core core, Destination name, Policy policy, Backlog backlog) {
    super(name, policy);
    dispatcher = new Dispatcher(core, Dispatcher.Role.QUEUE, name, policy, backlog);
    itself = List.of(dispatcher);
  }

  @Override
  List<Dispatcher> takers(Message message) {
    return itself;
  }

  @Override
  boolean keepsMessages() {
    return true;
  }

  @Override
  boolean storesMessages() {
    return dispatcher.backlog.isDurable();
  }

  @Override
  List<Dispatcher> dispatchers() {
    return itself;
  }
}
