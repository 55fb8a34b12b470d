/** ActiveMQ Classic as the benchmarks run it. */
@NullMarked
package io.heraldmq.benchmarks.peer;

import org.jspecify.annotations.NullMarked;
