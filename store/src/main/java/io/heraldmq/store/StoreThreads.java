package io.heraldmq.store;

import java.util.concurrent.Executor;

/**
 * Where a store's work runs. Each executor must run its tasks one at a time, in order.
 *
 * @param owner the only thread that may use the store
 * @param journal writes and syncs batches
 * @param smallCommits takes its place for a small batch that is to be synced, and may use the
 *     caller
 * @param cold moves pages and messages out of and into the cache
 * @param upkeep writes checkpoints and reclaims space
 */
public record StoreThreads(
    Executor owner, Executor journal, Executor smallCommits, Executor cold, Executor upkeep) {}
