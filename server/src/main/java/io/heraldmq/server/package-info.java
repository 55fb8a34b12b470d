/** Puts the parts together as a running broker. */
@NullMarked
package io.heraldmq.server;

import org.jspecify.annotations.NullMarked;
