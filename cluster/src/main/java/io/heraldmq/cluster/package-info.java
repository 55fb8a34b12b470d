/** A node of a cluster: its Raft groups, its links to other nodes and its door for clients. */
@NullMarked
package io.heraldmq.cluster;

import org.jspecify.annotations.NullMarked;
