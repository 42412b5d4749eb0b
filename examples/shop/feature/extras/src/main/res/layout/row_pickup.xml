<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    style="@style/Row"
    android:orientation="vertical">

    <TextView android:id="@+id/pickup_row" style="@style/Row" android:clickable="true" />
</LinearLayout>
