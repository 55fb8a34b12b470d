/** The JSON API and the health checks. */
@NullMarked
package io.heraldmq.admin.api;

import org.jspecify.annotations.NullMarked;
