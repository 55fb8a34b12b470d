/**
 * The rules of messaging. One thread owns all of it: nothing here locks, or knows a socket, a file
 * or a wire format.
 */
@NullMarked
package io.heraldmq.engine;

import org.jspecify.annotations.NullMarked;
