/** Spring Boot's auto-configuration, set up by {@link io.heraldmq.spring.HeraldProperties}. */
@NullMarked
package io.heraldmq.spring;

import org.jspecify.annotations.NullMarked;
