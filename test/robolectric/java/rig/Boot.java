package rig;

import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.Test;
import org.junit.runner.JUnitCore;
import org.junit.runner.RunWith;
import org.junit.runners.model.InitializationError;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.Shadows;
import org.robolectric.annotation.Config;
import org.robolectric.annotation.ConscryptMode;
import org.robolectric.annotation.GraphicsMode;
import org.robolectric.internal.ShadowProvider;
import org.robolectric.internal.bytecode.ShadowProviders;

/** Starts Robolectric, as one JUnit test that never ends. The display has the virtual device's 1080 by 2400 pixels. */
@RunWith(Boot.Runner.class)
@Config(sdk = Config.ALL_SDKS, qualifiers = "w360dp-h800dp-xxhdpi", shadows = FingerSpeed.class)
@GraphicsMode(GraphicsMode.Mode.NATIVE)
@ConscryptMode(ConscryptMode.Mode.OFF)
public final class Boot {
    public static void main(String[] arguments) {
        JUnitCore.main(Boot.class.getName());
    }

    @Test
    public void run() throws Exception {
        Tasks.showLauncher();
        Control.start();
        MainThread.loop();
    }

    public static final class Runner extends RobolectricTestRunner {
        public Runner(Class<?> test) throws InitializationError {
            super(test, defaultInjector()
                    .bind(ShadowProviders.class, new ShadowProviders(Collections.singletonList(new FewerShadows())))
                    .build());
        }

        @Override
        protected Properties getBuildSystemApiProperties() {
            Properties properties = new Properties();
            properties.put("android_resource_apk", System.getProperty("rig.apk"));
            return properties;
        }
    }

    /** Robolectric puts simpler code in place of many widgets. Here Android's own must run. */
    public static final class FewerShadows implements ShadowProvider {
        private static final Pattern REAL = Pattern.compile("android\\.(widget\\.(?!Toast|Magnifier).*"
                + "|app\\.(\\w*Dialog|TabActivity).*|text\\.TextUtils"
                + "|view\\.(ViewConfiguration|\\w*GestureDetector|accessibility\\.Accessibility(NodeInfo|WindowInfo|Record).*))");

        private final Shadows all = new Shadows();

        @Override
        public Collection<Map.Entry<String, String>> getShadows() {
            return all.getShadows().stream().filter(each -> !REAL.matcher(each.getKey()).matches()).collect(Collectors.toList());
        }

        @Override
        public Map<String, String> getShadowPickerMap() {
            return all.getShadowPickerMap();
        }

        @Override
        public String[] getProvidedPackageNames() {
            return all.getProvidedPackageNames();
        }

        @Override
        public void reset() {}
    }
}
