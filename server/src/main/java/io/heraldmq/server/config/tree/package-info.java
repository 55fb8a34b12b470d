/**
 * A config file as a tree whose readers claim what they understand. Whatever is left unclaimed is
 * reported, so no setting can be dropped in silence. Knows nothing of what the settings mean.
 */
@NullMarked
package io.heraldmq.server.config.tree;

import org.jspecify.annotations.NullMarked;
