/**
 * Shows OpenWire clients one broker in place of a cluster's several groups. {@link
 * io.heraldmq.cluster.shard.ShardRouter} runs on the node that a client connects to, and {@link
 * io.heraldmq.cluster.shard.ShardKeeper} beside each group's engine.
 */
@NullMarked
package io.heraldmq.cluster.shard;

import org.jspecify.annotations.NullMarked;
