/** An order service: billing and shipping each get every order, through a virtual topic. */
@NullMarked
package io.heraldmq.examples.orders;

import org.jspecify.annotations.NullMarked;
