package io.heraldmq.cluster.shard;

/**
 * A queue whose messages spread over the first so many groups.
 *
 * @param name may hold wildcards
 */
public record ShardedQueue(String name, int shards) {}
