package io.heraldmq.server;

import io.heraldmq.protocols.EngineLoop;
import io.heraldmq.server.config.BrokerConfig;
import io.heraldmq.store.log.SharedLog;
import java.nio.file.Path;
import java.util.List;

/**
 * What a node of a cluster gives the broker that runs while it leads a group.
 *
 * @param loop the node's; the broker shares its thread
 * @param folder has the group's store
 * @param urls where the node listens, in the order of the connectors
 * @param latest the config as it was last reloaded
 * @param first whether it is group 0, which alone has the bridges
 */
public record Seat(
    EngineLoop loop,
    Path folder,
    SharedLog log,
    List<String> urls,
    BrokerConfig latest,
    boolean first) {}
