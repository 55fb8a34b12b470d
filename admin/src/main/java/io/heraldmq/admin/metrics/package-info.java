/** Readings for Prometheus. */
@NullMarked
package io.heraldmq.admin.metrics;

import org.jspecify.annotations.NullMarked;
