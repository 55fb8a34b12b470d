/** Messages and views as JSON. */
@NullMarked
package io.heraldmq.admin.json;

import org.jspecify.annotations.NullMarked;
