/** Serves the web console. Its pages and scripts are in the resources of this package. */
@NullMarked
package io.heraldmq.admin.console;

import org.jspecify.annotations.NullMarked;
