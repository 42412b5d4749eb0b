package rig;

import android.os.HandlerThread;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** One life of the driver: classes and threads of its own, and a socket for its stdin and stdout. */
final class DriverRun extends ThreadGroup {
    private static final String OWNERS = "java/lang/(System|Thread)|android/os/(Looper|Process|SystemClock)|taphound/driver/(Line|hidden/Hidden)";
    private static final Set<String> REPLACED = Arrays.stream(Seam.class.getDeclaredMethods()).map(Method::getName).collect(Collectors.toSet());
    private static final int MOST_THREADS = 100;

    final Socket socket;
    final int pid;
    volatile Thread.UncaughtExceptionHandler onError;

    DriverRun(Socket socket, int pid) {
        super("driver");
        this.socket = socket;
        this.pid = pid;
    }

    static DriverRun current() {
        return (DriverRun) Thread.currentThread().getThreadGroup();
    }

    void start() throws ReflectiveOperationException {
        Method main = new Loader().loadClass("taphound.driver.Main").getMethod("main", String[].class);
        new Thread(this, () -> {
            try {
                main.invoke(null, (Object) new String[0]);
            } catch (ReflectiveOperationException error) {
                throw new IllegalStateException(error);
            }
        }).start();
    }

    void end() throws IOException {
        if (!socket.isClosed()) {
            Accessibility.disconnect();
            socket.close();
            Thread[] threads = new Thread[MOST_THREADS];
            for (Thread thread : Arrays.copyOf(threads, enumerate(threads))) {
                // A Looper that is interrupted would spin.
                if (thread instanceof HandlerThread) ((HandlerThread) thread).quit();
                else thread.interrupt();
            }
        }
        throw new Error("The driver has ended");
    }

    @Override
    public void uncaughtException(Thread thread, Throwable error) {
        if (socket.isClosed()) return;
        error.printStackTrace();
        onError.uncaughtException(thread, error);
    }

    private static final class Loader extends ClassLoader {
        Loader() {
            super(DriverRun.class.getClassLoader());
        }

        @Override
        protected Class<?> findClass(String name) {
            ClassNode type = new ClassNode();
            try {
                new ClassReader(Files.readAllBytes(Paths.get(System.getProperty("rig.driver"), name.replace('.', '/') + ".class"))).accept(type, 0);
            } catch (IOException error) {
                throw new UncheckedIOException(error);
            }
            for (MethodNode method : type.methods) {
                for (AbstractInsnNode step : method.instructions.toArray()) {
                    MethodInsnNode call = throughSeam(step);
                    if (call != null) method.instructions.set(step, call);
                }
            }
            ClassWriter writer = new ClassWriter(0);
            type.accept(writer);
            byte[] bytes = writer.toByteArray();
            return defineClass(name, bytes, 0, bytes.length);
        }

        private static MethodInsnNode throughSeam(AbstractInsnNode step) {
            if (step.getOpcode() == Opcodes.INVOKESTATIC) {
                MethodInsnNode call = (MethodInsnNode) step;
                return inSeam(call.owner, call.name, call.desc);
            }
            if (step.getOpcode() != Opcodes.GETSTATIC) return null;
            FieldInsnNode field = (FieldInsnNode) step;
            return inSeam(field.owner, field.name, "()" + field.desc);
        }

        private static MethodInsnNode inSeam(String owner, String name, String type) {
            return owner.matches(OWNERS) && REPLACED.contains(name) ? new MethodInsnNode(Opcodes.INVOKESTATIC, "rig/Seam", name, type) : null;
        }
    }
}
