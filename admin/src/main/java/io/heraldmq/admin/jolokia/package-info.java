/** The MBeans over HTTP. */
@NullMarked
package io.heraldmq.admin.jolokia;

import org.jspecify.annotations.NullMarked;
