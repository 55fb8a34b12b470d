/** Runs brokers under the same load, checks what they deliver, and prints the figures. */
@NullMarked
package io.heraldmq.benchmarks;

import org.jspecify.annotations.NullMarked;
