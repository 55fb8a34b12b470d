/** What clients and the broker exchange, in no protocol's terms. Every type here is immutable. */
@NullMarked
package io.heraldmq.message;

import org.jspecify.annotations.NullMarked;
