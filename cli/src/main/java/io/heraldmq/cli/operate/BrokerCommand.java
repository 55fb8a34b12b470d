package io.heraldmq.cli.operate;

/** A command for a broker that serves: in a cluster, the one that leads. */
abstract class BrokerCommand extends ApiCommand {
  abstract Exit run(Serving broker) throws InterruptedException;

  @Override
  final Exit run(Whereabouts.Place place, Api api) throws InterruptedException {
    return run(Serving.at(place, api));
  }
}
