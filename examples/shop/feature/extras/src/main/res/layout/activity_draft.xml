<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    style="@style/Row"
    android:orientation="vertical">

    <TextView android:id="@+id/draft_status" style="@style/Row" android:text="Draft" />
    <Button android:id="@+id/draft_save" style="@style/Row" android:text="Save" />
    <Button android:id="@+id/draft_sync" style="@style/Row" android:text="Sync" />
    <Button android:id="@+id/draft_remove" style="@style/Row" android:text="Remove" />
    <EditText android:id="@+id/draft_code" style="@style/Row" android:hint="Code" />
    <TextView android:id="@+id/draft_item" style="@style/Row" android:text="receipt.pdf" />
</LinearLayout>
