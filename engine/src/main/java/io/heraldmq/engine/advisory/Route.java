package io.heraldmq.engine.advisory;

import io.heraldmq.message.Destination;
import java.util.List;

/**
 * What one family's events at one destination come to.
 *
 * @param announced false if the switch that they need is off
 */
record Route(
    Destination topic, List<Feed> feeds, boolean announced, boolean withBody, Heading heading) {}
