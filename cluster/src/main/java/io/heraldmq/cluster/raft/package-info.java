/**
 * Puts a store's batches through Apache Ratis, and keeps this node's copy of each group's store.
 */
@NullMarked
package io.heraldmq.cluster.raft;

import org.jspecify.annotations.NullMarked;
