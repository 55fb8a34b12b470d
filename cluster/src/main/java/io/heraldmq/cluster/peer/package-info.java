/** What nodes say to each other beside Raft: requests, and the bytes of each other's clients. */
@NullMarked
package io.heraldmq.cluster.peer;

import org.jspecify.annotations.NullMarked;
