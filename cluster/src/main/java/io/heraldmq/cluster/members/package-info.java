/** Which nodes there are, what each is doing, and which groups belong on which. */
@NullMarked
package io.heraldmq.cluster.members;

import org.jspecify.annotations.NullMarked;
