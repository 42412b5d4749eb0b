plugins {
    alias(libs.plugins.android.library)
    alias(libs.plugins.kotlin.android)
    alias(libs.plugins.compose)
}

android {
    namespace = "com.example.shop.extras"
    compileSdk = 35
    defaultConfig.minSdk = 26
}

kotlin.jvmToolchain(17)

dependencies {
    implementation(project(":core"))
    implementation(libs.drawerlayout)
    implementation(libs.material3)
}
