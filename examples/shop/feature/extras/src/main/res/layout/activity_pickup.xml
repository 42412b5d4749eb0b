<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    style="@style/Row"
    android:orientation="vertical">

    <Button android:id="@+id/pickup_find" style="@style/Row" android:text="Find stores" />
    <TextView android:id="@+id/pickup_banner" style="@style/Row" android:text="Free delivery this week" android:visibility="gone" />
    <TextView android:id="@+id/pickup_choice" style="@style/Row" />
</LinearLayout>
